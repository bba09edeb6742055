"""The data behind the page's interactive viewers. Their scripts are in `templates/scripts`."""
