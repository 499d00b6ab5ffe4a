"""Quizzes, and exercises that check themselves. Those of each lesson are in `course`."""

from toycomp.exercises.exercise import Case, Exercise, meets_goal
from toycomp.exercises.quiz import Quiz, right, wrong

__all__ = ["Case", "Exercise", "Quiz", "meets_goal", "right", "wrong"]
