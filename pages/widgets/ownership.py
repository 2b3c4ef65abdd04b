"""Tell a visitor whose courses they see, and how to reach any that they do not."""

from typing import Any

import gradio as gr
from gradio.context import Context, LocalContext

from lusr_core.courses.shelf import Shelf, courses_folder
from lusr_core.errors import InputError
from lusr_core.report.html import notice_html
from lusr_core.report.templates import render

from ..serving.shelves import BROWSER_KEY_SCRIPT, has_courses, visitor_for
from ..serving.work import INSTANT, showing_errors

# What a teacher left open in the browser's other tabs goes when they sign out, or when someone else signs in.
_SIGN_OUT_SCRIPT = """() => {
    const tabs = new BroadcastChannel("lusr"), name = window.gradio_config.username;
    tabs.postMessage(name);
    tabs.onmessage = (event) => event.data === name || location.reload();
    document.addEventListener("click", async (event) => {
        if (event.target.id !== "sign-out") return;
        await fetch("logout", { redirect: "manual" });
        tabs.postMessage(null);
        location.reload();
    });
}"""


class Ownership:
    """It draws who is signed in. `panel` is for the Course tab, and `moved` changes when courses have arrived."""

    def __init__(self) -> None:
        self.browser_key, self.moved = gr.Textbox(visible=False), gr.State(0)
        self._account = gr.HTML(visible=False, padding=False)
        with gr.Column(render=False, visible=bool(courses_folder()), elem_id="ownership") as self.panel:
            self._whose = gr.HTML(padding=False)
            self._claim = gr.Button("Add to my courses", size="md", visible=False)
        shown = [self._account, self._whose, self._claim]
        if page := Context.root_block:
            page.load(None, js=_SIGN_OUT_SCRIPT, **INSTANT)
            keyed = page.load(None, None, self.browser_key, js=BROWSER_KEY_SCRIPT, **INSTANT)
            keyed.then(self._show, self.browser_key, shown, **INSTANT)
        self._claim.click(showing_errors(self._move), [self.browser_key, self.moved], [*shown, self.moved], **INSTANT)

    def _show(self, browser_key: str) -> dict[Any, Any]:
        name = LocalContext.request.get().username
        shown = {self._account: gr.update(value=render("account.html", name=name), visible=name is not None)}
        try:
            visitor = visitor_for(browser_key)
        except InputError as error:
            return shown | {self._whose: notice_html(str(error))}
        left = sum(len(shelf.courses()) for shelf in visitor.left_behind())
        misses_own = has_courses(visitor.courses) and not has_courses(visitor.folder)
        whose = render("ownership.html", is_owner=visitor.is_owner, name=name, left=left, misses_own=misses_own)
        return shown | {self._whose: whose, self._claim: gr.update(visible=bool(left))}

    def _move(self, browser_key: str, moved: int) -> dict[Any, Any]:
        visitor = visitor_for(browser_key)
        for shelf in visitor.left_behind():
            for course in shelf.courses().values():
                Shelf(visitor.folder).take_in(course.path)
                course.delete()
        return self._show(browser_key) | {self.moved: moved + 1}
