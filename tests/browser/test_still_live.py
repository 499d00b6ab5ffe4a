"""The lesson on the value that is still live, as a learner meets it in real JupyterLab."""

from playwright.sync_api import expect

CAST = "unrealized_conversion_cast"


def test_the_workbench_shows_the_error_then_the_cast_then_success(open_notebook):
    notebook = open_notebook("05_still_live.ipynb")
    notebook.run_all()
    cell = notebook.cells.filter(has_text="panes=[")
    cell.scroll_into_view_if_needed()
    bench = cell.locator(".tc-live")
    verdict, graph = bench.locator(".tc-verdict"), bench.locator(".tc-figure svg")
    before, after = bench.locator(".tc-listing").first, bench.locator(".tc-listing").last
    build = bench.get_by_label("buildMaterializations", exact=True)
    legality = bench.get_by_label("toy.print", exact=True)

    expect(verdict).to_contain_text("that remained live after conversion")
    expect(legality.locator("option")).to_have_text(
        ["legal", "dynamically legal", "illegal", "unknown"]
    )
    for pattern in ("ConstantLowering", "PrintLowering"):
        expect(bench.get_by_label(pattern, exact=True)).to_be_checked()

    build.uncheck()
    expect(verdict).to_contain_text("Success, with 1 cast left")
    expect(verdict).not_to_contain_text("remained live")
    expect(before).not_to_contain_text(CAST)
    expect(after).to_contain_text(CAST)
    for text in ("source cast", "toy.print", "memref<f64>", "tensor<f64>"):
        expect(graph).to_contain_text(text)

    build.check()
    expect(verdict).to_contain_text("remained live")
    legality.select_option(label="dynamically legal")
    expect(verdict).to_contain_text("Success, with no casts left")
    expect(after).to_contain_text("toy.print %answer : memref<f64>")
    expect(after).not_to_contain_text(CAST)
    expect(graph.filter(has_text="cast")).to_have_count(0)
