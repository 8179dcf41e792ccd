"""What the user edits with. Tools are shared by all tabs, and act on the current one."""
