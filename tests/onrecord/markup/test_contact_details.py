import pytest

from onrecord.markup.for_github import github_title


@pytest.mark.parametrize(
    "detail",
    [
        *(
            "ana@example.com",
            "ana.o'neil+test@mail.example.co.uk",
            "jörg@bücher.example",
            "ana%40example.com",
        ),
        *(
            "ana [at] example.com",
            "ana@exam\u200bple.com",
            "+14155550132",
            "+1 (415) 555-0132",
            "(415) 555-0132",
        ),
        *(
            "415-555-0132",
            "415.555.0132",
            "1-800-555-0132",
            "+44 (0)20 7946 0958",
            "020 7946 0958",
            "07700900123",
        ),
        *("06 39 98 12 34", "06.39.98.12.34", "030/23125 123", "0044 20 7946 0958", "+91-98765-43210"),
        *("+1 415 (mobile) 555 0134", "+1 (work cell) 415 555 0134", "020 (Home) 7946 0958"),
    ],
)
def test_a_title_holds_no_email_address_or_phone_number(detail):
    assert github_title(f"No code for {detail}, twice") == "No code for [redacted], twice"


@pytest.mark.parametrize(
    "form", ["Call me on {}", "SMS to {} fails", "Wrong phone number: {}", "Tel. {}", "Reach Ana at {}"]
)
def test_plain_digits_go_where_they_are_called_a_phone_number(form):
    assert github_title(form.format("4155550132")) == form.format("[redacted]")


@pytest.mark.parametrize("form", ["to={}", "Fails ({})", "Ana/{}", "Ana-{}", "For _{}_"])
@pytest.mark.parametrize("number", ["+442079460958", "(415) 555-0132", "＋８１ ３ ５５５５ ０１３２"])
def test_a_phone_number_goes_whatever_touches_it(form, number):
    assert github_title(form.format(number)) == form.format("[redacted]")


@pytest.mark.parametrize(
    "form", ["Try {0}(home){0}", "Try {0}(home) 12 times", "Order 7 (urgent){0}", "Try" + " {0} (a)" * 5]
)
def test_a_label_beside_a_phone_number_does_not_hide_it(form):
    assert github_title(form.format("415-555-0132")) == github_title(form.format("[redacted]"))


def test_an_address_in_italics_goes():
    assert github_title("Fails for _ana@example.com_") == "Fails for [redacted]_"


def test_a_phone_number_is_found_between_other_numbers():
    assert github_title("Line 2 415-555-0132 3 times") == "Line 2 [redacted] 3 times"


@pytest.mark.parametrize(
    "title",
    [
        "Order 4155550132 is stuck",
        "Report for 2026-06-01 to 2026-06-08",
        "Fails since 01-06-2026 09:30",
        "Notes of the call on 2026-06-01",
        "Cannot reach 192.168.100.200 or 10.0.0.1",
        "Upgrade to 120.0.6099.109 from 1.2.3+20260601",
        "Balance is off by +1234567.89",
        "Exports stop at 1 000 000 000 rows",
        "Message 1767225600.000100 is lost",
        "Bump left-pad@1.3.0, and replace icon@2x.png",
        "Cloning git@github.com:acme/app fails",
        "Returns 500 (not ok) 1200 times",
        "CVE-2026-1234567 in checkout",
    ],
)
def test_other_numbers_and_names_stay_in_a_title(title):
    assert github_title(title) == title


def test_a_title_is_cut_only_after_the_number_is_gone():
    assert github_title("No code arrives for +44 20 7946 0958 today", 30) == "No code arrives for…"
