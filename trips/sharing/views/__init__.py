"""The Share sheet, the pages of an invitation, and the public page."""
