load_from:
  - python_module:
      module_name: footy_dagster.defs.definitions
      location_name: footy
