"""The engines behind one interface, and the choice between them.

A *stepper* is the compiled code that a rule supplies. An *engine* drives one stepper over one
pattern, and knows what that costs (`stepping`, `jumping`). The `chooser` moves the pattern between
engines, and the `runner`, which has the table of engines, keeps the chooser between calls.

Costs are seconds of the thread's CPU time, so that a busy machine misleads no measurement.
"""
