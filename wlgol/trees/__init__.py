"""What `_tree.Tree` is built on, and other ways into and out of one."""
