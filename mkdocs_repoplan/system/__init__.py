"""The system model: what an application runs, what it stores, and what each entry point does."""
