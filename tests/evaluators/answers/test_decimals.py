import pytest

from webenv_evaluators import match_answer


@pytest.mark.parametrize("number", ["33.05522", "3.01234", "12.000123", "0.00005"])
def test_decimals_that_start_with_a_zero_are_not_taken_for_an_order_number(number):
    assert match_answer("number", float(number), f"It is {number}.")
    assert not match_answer("number", int(float(number)), number)
