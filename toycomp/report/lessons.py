"""The lessons of the course, so that a finding can point to the one that teaches it."""

from enum import Enum


class Lesson(Enum):
    START_HERE = "00_start_here", "Start here"
    WHAT_IS_LEGAL = "01_what_is_legal", "What is legal?"
    WRITING_A_PATTERN = "02_writing_a_pattern", "Writing a pattern"
    NOTHING_HAPPENED = "03_nothing_happened", "Why did nothing happen?"
    CHANGING_TYPES = "04_changing_types", "Changing types"
    STILL_LIVE = "05_still_live", "Why is this value still live?"
    FUNCTION_SIGNATURES = "06_function_signatures", "How do I change a function's signature?"
    BLOCK_ARGUMENTS = "07_block_arguments", "Why is this block argument still live?"
    ONE_TO_MANY = "08_one_to_many", "One value becomes many, or none"
    MISSING_PASS = "09_missing_pass", "Which pass am I missing?"
    NOBODY_TO_BLAME = "10_nobody_to_blame", "What if no pass is missing?"
    CAPSTONE = "11_capstone", "Capstone"
    YOUR_OWN_FAILURE = "12_your_own_failure", "Your own failure"
    PLAYGROUND = "13_playground", "Playground"

    def __init__(self, stem: str, title: str) -> None:
        self.file = f"{stem}.ipynb"
        self.title = title

    def __str__(self) -> str:
        return f"{self.title} ({self.file})"
