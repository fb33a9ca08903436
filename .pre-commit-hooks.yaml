- id: sudoku-check
  name: sudoku-check
  description: Validate Sudoku datasets, and report every invalid record
  entry: sudoku-check
  language: rust
  # A file that is no dataset would fail the check, so only likely ones are passed. Set `files` to choose others.
  files: (?i)(sudoku|puzzle).*\.(csv|tsv|txt|sdk|sdm|json|jsonl|ndjson|parquet|arrow|feather|npy|npz)(\.(gz|zst|xz|bz2))?$
  # One run uses every core, and --duplicates must see the files together.
  require_serial: true
