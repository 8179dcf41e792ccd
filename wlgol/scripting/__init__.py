"""Scripts: other processes that drive a window. This is their side, and what both sides share.

Each window listens on a Unix socket. A script connects, sends one `Message`, reads one reply and
hangs up, so nothing is left half done between requests. The window's side is in `desktop/`:
`listener.py` moves the bytes, and `scripts.py` carries the requests out.

    client.py     `wlgol.window()`, and the `Window` that it returns
    messages.py   where the sockets are, and the bytes that cross them
    catalogue.py  the scripts that the menu lists: the user's, and those in `shipped/`
    __main__.py   runs one of those for a window, and tells the window of any error
"""
