"""Reading a Python strategy before it plays, to refuse what would silently mean something else.

The checks read the source, so they are the same whether or not the strategy is then compiled.
"""
