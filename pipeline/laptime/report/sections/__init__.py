"""What each section of a project's report shows. Each module has a template of the same name."""
