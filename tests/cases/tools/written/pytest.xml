<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="0" failures="1" skipped="1" tests="4" time="0.351" timestamp="2027-01-02T02:59:03.785297+00:00" hostname="ci"><testcase classname="test_cart.TestCart" name="test_adds" time="0.301" /><testcase classname="test_cart.TestCart" name="test_pays" time="0.001"><failure message="assert 3 == 4">self = &lt;test_cart.TestCart object at 0x7f0b7563f350&gt;

&gt;   def test_pays(self): assert 3 == 4
                         ^^^^^^^^^^^^^
E   assert 3 == 4

test_cart.py:4: AssertionError</failure></testcase><testcase classname="test_cart" name="test_wraps[1]" time="0.005" /><testcase classname="test_cart" name="test_wraps[2]" time="0.000"><skipped type="pytest.skip" message="later">/shop/test_cart.py:7: later</skipped></testcase></testsuite></testsuites>