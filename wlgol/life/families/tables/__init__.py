"""Rule tables: Golly's rule files, and the few tables that are built in.

`assembly` gathers a rule's sections from its files, and makes a `RuleTable` of them.
Its transitions take this path:

    table_section ─► transitions ─► _builder ─► _layout ─► a Diagram (kernels/diagram.h)
    tree_section ──────────────────────┘
"""
