<testsuites id="" name="" tests="3" failures="2" skipped="0" errors="1" time="2.347013">
<testsuite name="a.spec.js" timestamp="2027-01-02T12:40:29.776Z" hostname="" tests="3" failures="2" skipped="0" time="0.033" errors="1">
<testcase name="plain" classname="a.spec.js" time="0.003">
<system-out>
<![CDATA[
[[ATTACHMENT|test-results/a-plain/error-context.md]]
]]>
</system-out>
<error message="old" type="TypeError">
<![CDATA[  a.spec.js:2:1 › plain ────────────────────────────────────────────────────────────────────────────

    TypeError: old

      1 | const {test,expect}=require('@playwright/test'); const m=process.env.M; test.afterEach(()=>{ if(m!='main') throw new Error('cleanup '+m) });
    > 2 | test('plain',()=>{throw new TypeError('old')}); test('expects',()=>{expect(1).toBe(2)});
        |                         ^
      3 | test('soft',()=>{expect.soft(1).toBe(2); expect.soft(m).toBe('main')});
      4 |
        at /ci/a.spec.js:2:25

    Error: cleanup red

    > 1 | const {test,expect}=require('@playwright/test'); const m=process.env.M; test.afterEach(()=>{ if(m!='main') throw new Error('cleanup '+m) });
        |                                                                                                                  ^
      2 | test('plain',()=>{throw new TypeError('old')}); test('expects',()=>{expect(1).toBe(2)});
      3 | test('soft',()=>{expect.soft(1).toBe(2); expect.soft(m).toBe('main')});
      4 |
        at /ci/a.spec.js:1:114

    Error Context: test-results/a-plain/error-context.md
]]>
</error>
</testcase>
<testcase name="expects" classname="a.spec.js" time="0.013">
<system-out>
<![CDATA[
[[ATTACHMENT|test-results/a-expects/error-context.md]]
]]>
</system-out>
<failure message="expect(received).toBe(expected) // Object.is equality" type="expect.toBe">
<![CDATA[  a.spec.js:2:49 › expects ─────────────────────────────────────────────────────────────────────────

    Error: expect(received).toBe(expected) // Object.is equality

    Expected: 2
    Received: 1

      1 | const {test,expect}=require('@playwright/test'); const m=process.env.M; test.afterEach(()=>{ if(m!='main') throw new Error('cleanup '+m) });
    > 2 | test('plain',()=>{throw new TypeError('old')}); test('expects',()=>{expect(1).toBe(2)});
        |                                                                               ^
      3 | test('soft',()=>{expect.soft(1).toBe(2); expect.soft(m).toBe('main')});
      4 |
        at /ci/a.spec.js:2:79

    Error: cleanup red

    > 1 | const {test,expect}=require('@playwright/test'); const m=process.env.M; test.afterEach(()=>{ if(m!='main') throw new Error('cleanup '+m) });
        |                                                                                                                  ^
      2 | test('plain',()=>{throw new TypeError('old')}); test('expects',()=>{expect(1).toBe(2)});
      3 | test('soft',()=>{expect.soft(1).toBe(2); expect.soft(m).toBe('main')});
      4 |
        at /ci/a.spec.js:1:114

    Error Context: test-results/a-expects/error-context.md
]]>
</failure>
</testcase>
<testcase name="soft" classname="a.spec.js" time="0.017">
<system-out>
<![CDATA[
[[ATTACHMENT|test-results/a-soft/error-context.md]]
]]>
</system-out>
<failure message="expect(received).toBe(expected) // Object.is equality" type="expect.toBe">
<![CDATA[  a.spec.js:3:1 › soft ─────────────────────────────────────────────────────────────────────────────

    Error: expect(received).toBe(expected) // Object.is equality

    Expected: 2
    Received: 1

      1 | const {test,expect}=require('@playwright/test'); const m=process.env.M; test.afterEach(()=>{ if(m!='main') throw new Error('cleanup '+m) });
      2 | test('plain',()=>{throw new TypeError('old')}); test('expects',()=>{expect(1).toBe(2)});
    > 3 | test('soft',()=>{expect.soft(1).toBe(2); expect.soft(m).toBe('main')});
        |                                 ^
      4 |
        at /ci/a.spec.js:3:33

    Error: expect(received).toBe(expected) // Object.is equality

    Expected: "main"
    Received: "red"

      1 | const {test,expect}=require('@playwright/test'); const m=process.env.M; test.afterEach(()=>{ if(m!='main') throw new Error('cleanup '+m) });
      2 | test('plain',()=>{throw new TypeError('old')}); test('expects',()=>{expect(1).toBe(2)});
    > 3 | test('soft',()=>{expect.soft(1).toBe(2); expect.soft(m).toBe('main')});
        |                                                         ^
      4 |
        at /ci/a.spec.js:3:57

    Error: cleanup red

    > 1 | const {test,expect}=require('@playwright/test'); const m=process.env.M; test.afterEach(()=>{ if(m!='main') throw new Error('cleanup '+m) });
        |                                                                                                                  ^
      2 | test('plain',()=>{throw new TypeError('old')}); test('expects',()=>{expect(1).toBe(2)});
      3 | test('soft',()=>{expect.soft(1).toBe(2); expect.soft(m).toBe('main')});
      4 |
        at /ci/a.spec.js:1:114

    Error Context: test-results/a-soft/error-context.md
]]>
</failure>
</testcase>
</testsuite>
</testsuites>
