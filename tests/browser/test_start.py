from playwright.sync_api import expect

from toycomp.cli.course import lessons


def test_toycomp_lab_opens_the_first_lesson_unrun(open_notebook):
    notebook = open_notebook()
    expect(notebook.page.locator("#jp-main-dock-panel .jp-mod-current")).to_have_text(
        lessons()[0].name
    )
    expect(notebook.outputs).to_have_count(0)
    notebook.run_all()
    expect(notebook.outputs.first).to_be_attached()
