# The tools are those of the active environment, so a commit is checked as CI checks it.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: ruff check --force-exclude
        language: system
        types_or: [python, pyi]
      - id: ruff-format
        name: ruff format
        entry: ruff format --force-exclude
        language: system
        types_or: [python, pyi]
      - id: mypy
        name: mypy
        entry: mypy
        language: system
        files: ^src/.*\.pyi?$
        pass_filenames: false
      - id: layers
        name: import layers
        entry: lint-imports
        language: system
        files: ^src/.*\.py$
        pass_filenames: false
      - id: deno-lint
        name: deno lint
        entry: deno lint
        language: system
        files: ^src/.*\.js$
      - id: deno-format
        name: deno fmt
        entry: deno fmt
        language: system
        files: ^src/.*\.(js|css)$
