<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="7" failures="3" errors="0" time="1.218183">
	<testsuite tests="7" failures="3" time="0.003000" name="example.org/shop/cart" timestamp="2027-01-02T02:59:08Z">
		<properties>
			<property name="go.version" value="go1.19.8 linux/amd64"></property>
		</properties>
		<testcase classname="example.org/shop/cart" name="TestPays" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestPays&#xA;    cart_test.go:4: the total is 4&#xA;--- FAIL: TestPays (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.org/shop/cart" name="TestShips" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestShips&#xA;    cart_test.go:5: no reply&#xA;--- FAIL: TestShips (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.org/shop/cart" name="TestPays" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestPays&#xA;    cart_test.go:4: the total is 4&#xA;--- FAIL: TestPays (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.org/shop/cart" name="TestWraps" time="0.000000">
			<skipped message="=== RUN   TestWraps&#xA;    cart_test.go:6: later&#xA;--- SKIP: TestWraps (0.00s)&#xA;"></skipped>
		</testcase>
		<testcase classname="example.org/shop/cart" name="TestAdds/one_item" time="0.200000"></testcase>
		<testcase classname="example.org/shop/cart" name="TestAdds" time="0.200000"></testcase>
		<testcase classname="example.org/shop/cart" name="TestShips" time="0.000000"></testcase>
	</testsuite>
</testsuites>