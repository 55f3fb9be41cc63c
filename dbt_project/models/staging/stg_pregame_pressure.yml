sources:
  - name: built
    tables:
      - name: pregame_pressure
