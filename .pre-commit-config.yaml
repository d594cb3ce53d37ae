# Install with `.venv/bin/pre-commit install`. It runs the pinned linters that CI runs.
repos:
  - repo: local
    hooks:
      - id: lint
        name: make lint
        entry: make lint
        language: system
        pass_filenames: false
