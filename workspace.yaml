load_from:
  - python_module:
      module_name: laptime_assets.definitions
      location_name: laptime
