SHORTCUTS = {
    "no_more_toy": {
        "erase": None,
        "everything legal": None,
        "hard-coded": None,
        "only the new pass": 'passes = ["convert-toy-print"]',
        "no passes": "passes = []",
    }
}
