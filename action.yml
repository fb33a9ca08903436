name: sudoku-check
description: Check Sudoku puzzles with a released binary, and show each finding beside its line
branding:
  icon: grid
  color: green

inputs:
  files:
    description: The files, folders or patterns to check, one on each line
    required: true
  args:
    description: More flags, such as --unique --duplicates. Quotes keep words together, and nothing is expanded
    default: ""
  download-url:
    description: A folder that holds the release's files, if they are not to come from this action's repository
    default: ""

runs:
  using: composite
  steps:
    # Inputs reach the scripts only through the environment, so no shell ever takes them for code.
    - name: Install sudoku-check
      shell: bash
      env:
        # With `uses: ./`, the action has no repository of its own.
        REPOSITORY: ${{ github.action_repository || github.repository }}
        DOWNLOAD_URL: ${{ inputs.download-url }}
      run: bash "$GITHUB_ACTION_PATH/packaging/action/install"
    - name: Check
      shell: bash
      env:
        FILES: ${{ inputs.files }}
        ARGS: ${{ inputs.args }}
      run: bash "$GITHUB_ACTION_PATH/packaging/action/check"
