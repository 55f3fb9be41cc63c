sources:
  - name: built
    tables:
      - name: win_probability
