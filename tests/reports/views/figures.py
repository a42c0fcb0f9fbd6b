"""Reading back what a drawn chart shows."""

from matplotlib.text import Text

from reports.views import charts


def record_figures(monkeypatch):
    """Return a dictionary that will hold the figure of each chart drawn, by slug."""
    figures, figure_for = {}, charts.figure_for

    def recording(chart, palette):
        figures[chart.slug] = figure_for(chart, palette)
        return figures[chart.slug]

    monkeypatch.setattr(charts, "figure_for", recording)
    return figures


def visible_texts(figure):
    hidden = [text for axes in figure.axes if not axes.axison for text in axes.findobj(Text)]
    texts = [text for text in figure.findobj(Text) if text not in hidden]
    return [text for text in texts if text.get_visible() and text.get_text()]
