- id: sudoku-check
  name: sudoku-check
  description: Validate Sudoku datasets, and report every invalid record
  entry: sudoku-check
  language: rust
  # A file that is no dataset would fail the check, so only likely ones are passed. Set `files` to choose others.
  files: (?i)(sudoku|puzzle).*\.(csv|tsv|txt|sdk|sdm|json|jsonl|ndjson|parquet|arrow|feather|npy|npz)(\.(gz|zst|xz|bz2))?$
  # One run uses every core.
  require_serial: true

# pre-commit cuts a long list of files into several runs, so --duplicates would not see them all together.
- id: sudoku-check-folder
  name: sudoku-check (whole folders)
  description: Validate the folders that `args` names, in one run
  entry: sudoku-check
  language: rust
  pass_filenames: false
