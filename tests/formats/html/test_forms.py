import pytest

from crawler.formats.html.page import read_page

SHORT = "<p>The list for this year.</p>"
LONG = f"<p>{'The secretariat answers all questions about this list. ' * 6}</p>"


def text_of(form, introduction=LONG):
    return read_page(f"<main><h1>List</h1>{introduction}<form>{form}</form></main>", "https://example.org/").text


def test_a_form_keeps_the_table_that_it_filters():
    text = text_of("<label>Filter</label><input name=q><table><tr><th>Holt<td>56501<tr><th>Berg<td>56502</table>")
    assert ("| Berg | 56502 |" in text, "Filter" in text) == (True, False)


@pytest.mark.parametrize("field", ["<input name=year>", "<select><option>2027</select>"])
def test_a_table_that_lays_out_fields_goes(field):
    assert "Year" not in text_of(f"<table><tr><td>Year<td>{field}</table><input type=submit>")


@pytest.mark.parametrize("introduction", [SHORT, LONG])
def test_a_choice_stays_above_its_terms(introduction):
    choice = "<label><input type=checkbox> Course {0}</label><p>It meets in room {0} and costs 40 euros.</p>"
    text = text_of(f"{choice.format(1)}{choice.format(2)}<label>Surname</label><input name=n>", introduction)
    assert text.endswith("Course 2\n\nIt meets in room 2 and costs 40 euros.")


@pytest.mark.parametrize("choice", ["<input type={0}><label>{1}</label>", "<label><input type={0}>{1}</label>"])
@pytest.mark.parametrize(("kind", "stays"), [("radio", True), ("checkbox", False)])
def test_a_form_keeps_its_fees_and_not_a_filters_prices(choice, kind, stays):
    text = text_of(choice.format(kind, "Members: 80 €") + choice.format(kind, "Others"))
    assert ("Members: 80 €" in text, "Others" in text) == (stays, False)
