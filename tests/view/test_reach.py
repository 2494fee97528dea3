"""The player can be used with the keys alone, and with fingers."""

import pytest

from liberty import Simulation

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}


def test_keys_pan_and_pick(page_of, table):
    tab = page_of(Simulation(table), 0, 5)
    x, y = tab.on_stage((5, 5))
    tab.press("6", "6", "Control+ArrowUp")
    assert tab.on_stage((5, 5)) == pytest.approx((x - 96, y + 48))
    for key, name in (("n", "runner"), ("n", "sitter"), ("n", "runner"), ("Shift+N", "sitter")):
        tab.press(key)
        assert tab.text("Selected disk").startswith(name)


def test_the_help_scrolls_and_names_the_touch_gestures(tab, table):
    tab.show(Simulation(table), height=200).click("Help")
    assert "Pinch" in tab.text("Help")
    tab.press("End")
    tab.wait("p.cards.help.body.scrollTop > 50")
    assert tab.get("p.time") == 0
    tab.press("Escape")
    assert not tab.root.get_by_role("region", name="Help").is_visible()


def test_escape_cancels_a_typed_time(page_of, table):
    tab = page_of(Simulation(table), 0, 5)
    clock = tab.root.get_by_role("textbox", name="Time", exact=True)
    clock.click()
    clock.press_sequentially("3")
    tab.press("Escape")
    tab.settle()
    assert (tab.get("p.time"), float(clock.input_value())) == (0, 0)


def test_a_pinch_zooms_the_timeline(new_tab, table, tmp_path):
    Simulation(table).export(tmp_path / "run.html", 0, 20)
    tab = new_tab(**PHONE).open(tmp_path / "run.html")
    tab.touch("touchStart", tab.on_timeline(8), tab.on_timeline(12))
    tab.touch("touchMove", tab.on_timeline(6), tab.on_timeline(14))
    tab.touch("touchEnd")
    tab.wait("!p.scrubbing")
    assert tab.get("[p.timeline.start, p.timeline.stop, p.time]") == pytest.approx(
        [5, 15, 0], abs=0.3
    )


def test_every_target_is_44_pixels_for_a_finger(new_tab, table):
    tab = new_tab(**PHONE | {"is_mobile": False}).show(Simulation(table))
    tab.get("(Object.values(p.cards).forEach((card) => card.show(true)), p.select(0))")
    tab.get("(p.tools.choose('add'), p.notify('A note'), p.draw())")
    sizes = tab.root.locator(":is(button, select, input, [role=slider]):visible").evaluate_all(
        """(all) => all.map((e) => {
          const { width, height } = (e.type === "checkbox" ? e.parentElement : e).getBoundingClientRect();
          return [e.ariaLabel, Math.min(width, height)];
        })"""  # noqa: E501
    )
    assert len(sizes) > 50
    assert [name for name, size in sizes if size < 44] == []
