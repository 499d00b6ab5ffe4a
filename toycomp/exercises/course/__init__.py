"""The quizzes and exercises of each lesson. They hold the answers: read them afterwards."""
