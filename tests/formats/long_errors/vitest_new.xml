<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="5" failures="5" errors="0" time="0.017814184">
    <testsuite name="v.test.js" timestamp="2027-01-02T16:26:03.965Z" hostname="ci" tests="5" failures="5" errors="0" skipped="0" time="0.017814184">
        <testcase classname="v.test.js" name="obj" time="0.007726069">
            <failure message="expected { alpha: 1, beta: &apos;some text&apos;, …(3) } to deeply equal { alpha: 1, beta: &apos;some text&apos;, …(3) }" type="AssertionError">
AssertionError: expected { alpha: 1, beta: &apos;some text&apos;, …(3) } to deeply equal { alpha: 1, beta: &apos;some text&apos;, …(3) }

- Expected
+ Received

@@ -5,7 +5,7 @@
    &quot;gamma&quot;: [
      1,
      2,
      3,
    ],
-   &quot;omega&quot;: &quot;right&quot;,
+   &quot;omega&quot;: &quot;new&quot;,
  }

 ❯ v.test.js:3:44
            </failure>
        </testcase>
        <testcase classname="v.test.js" name="arr" time="0.001924642">
            <failure message="expected [ &apos;row&apos;, &apos;row&apos;, &apos;row&apos;, &apos;row&apos;, …(27) ] to deeply equal [ &apos;row&apos;, &apos;row&apos;, &apos;row&apos;, &apos;row&apos;, …(27) ]" type="AssertionError">
AssertionError: expected [ &apos;row&apos;, &apos;row&apos;, &apos;row&apos;, &apos;row&apos;, …(27) ] to deeply equal [ &apos;row&apos;, &apos;row&apos;, &apos;row&apos;, &apos;row&apos;, …(27) ]

- Expected
+ Received

@@ -27,7 +27,7 @@
    &quot;row&quot;,
    &quot;row&quot;,
    &quot;row&quot;,
    &quot;row&quot;,
    &quot;row&quot;,
-   &quot;row&quot;,
+   &quot;new&quot;,
  ]

 ❯ v.test.js:4:66
            </failure>
        </testcase>
        <testcase classname="v.test.js" name="str" time="0.001618215">
            <failure message="expected &apos;a long text a long text a long text a…&apos; to be &apos;a long text a long text a long text a…&apos; // Object.is equality" type="AssertionError">
AssertionError: expected &apos;a long text a long text a long text a…&apos; to be &apos;a long text a long text a long text a…&apos; // Object.is equality

Expected: &quot;a long text a long text a long text a long text a long text a long text a long text a long text a long text &quot;
Received: &quot;a long text a long text a long text a long text a long text a long text a long text a long text a long text new&quot;

 ❯ v.test.js:5:64
            </failure>
        </testcase>
        <testcase classname="v.test.js" name="snapshot" time="0.00399434">
            <failure message="Snapshot `snapshot 1` mismatched" type="Error">
Error: Snapshot `snapshot 1` mismatched

- Expected
+ Received

- &quot;other&quot;
+ {
+   &quot;alpha&quot;: 1,
+   &quot;beta&quot;: &quot;some text&quot;,
+   &quot;delta&quot;: &quot;more of the text&quot;,
+   &quot;gamma&quot;: [
+     1,
+     2,
+     3,
+   ],
+   &quot;omega&quot;: &quot;new&quot;,
+ }

 ❯ v.test.js:6:49
            </failure>
        </testcase>
        <testcase classname="v.test.js" name="nested" time="0.001334451">
            <failure message="expected [ { alpha: 1, …(4) }, …(1) ] to strictly equal [ { alpha: 1, …(4) }, …(1) ]" type="AssertionError">
AssertionError: expected [ { alpha: 1, …(4) }, …(1) ] to strictly equal [ { alpha: 1, …(4) }, …(1) ]

- Expected
+ Received

@@ -6,11 +6,11 @@
      &quot;gamma&quot;: [
        1,
        2,
        3,
      ],
-     &quot;omega&quot;: &quot;right&quot;,
+     &quot;omega&quot;: &quot;new&quot;,
    },
    {
      &quot;alpha&quot;: 1,
      &quot;beta&quot;: &quot;some text&quot;,
      &quot;delta&quot;: &quot;more of the text&quot;,

 ❯ v.test.js:7:58
            </failure>
        </testcase>
    </testsuite>
</testsuites>
