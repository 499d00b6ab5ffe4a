"""A prediction. Each option unfolds into its own explanation, with or without a kernel."""

from string import ascii_uppercase
from typing import NamedTuple

from toycomp.views.markup import aside, folded, panel, tag
from toycomp.views.view import View


class Option(NamedTuple):
    text: str
    explanation: str
    is_right: bool


def right(text: str, explanation: str) -> Option:
    return Option(text, explanation, True)


def wrong(text: str, explanation: str) -> Option:
    """A mistake that people really make, and what shows it to be one."""
    return Option(text, explanation, False)


class Quiz:
    def __init__(self, question: str, *options: Option) -> None:
        if sum(option.is_right for option in options) != 1:
            raise ValueError("A quiz needs exactly one right option.")
        self.question, self.options = question, options

    def view(self) -> View:
        labels = [
            f"{letter}. {option.text}"
            for letter, option in zip(ascii_uppercase, self.options, strict=False)
        ]
        choices = tag("div", *map(_choice, labels, self.options), css="tc-choices")
        html = panel(
            f"Predict: {self.question}",
            choices,
            aside("Decide first, then open your choice."),
            tone="note",
        )
        return View(html, "\n".join([f"Predict: {self.question}", *labels]))

    def __repr__(self) -> str:
        return self.view().text

    def _repr_html_(self) -> str:
        return self.view()._repr_html_()


def _choice(label: str, option: Option) -> str:
    if option.is_right:
        return folded(label, panel("Right.", option.explanation, tone="good"))
    return folded(label, panel("Not this one.", option.explanation, tone="bad"))
