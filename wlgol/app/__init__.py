"""State and behaviour with no I/O: events and the time come in, effects and jobs go out.

Imports go down this list:

    app.py                routes events, and joins the parts below
    composer.py           describes what is shown
    pointer.py            sends the pointer to a button, a panel or the canvas
    panels/, tools/       each has `handlers`, which say what its actions do
    files.py              opens and saves, through the desktop's `Storage`
    tabs.py, tab/         the open documents
    context.py, jobs.py   what all parts share; work that may take long
    actions.py            the names, keys and titles of actions
"""
