"""The lists on a project's pages. `site/pages/` has the scripts that lay them out."""
