<?xml version="1.0" encoding="utf-8" standalone="no"?>
<!--This file represents the results of running a test suite-->
<test-results name="/shop/Cart.dll" total="5" errors="1" failures="1" not-run="1" inconclusive="1" ignored="1" skipped="0" invalid="0" date="2027-01-02" time="03:00:10">
  <environment nunit-version="2.6.4.0" clr-version="4.0.30319.42000" os-version="Unix" platform="Unix" cwd="/shop" machine-name="ci" user="ci" user-domain="ci" />
  <culture-info current-culture="" current-uiculture="" />
  <test-suite type="Assembly" name="/shop/Cart.dll" executed="True" result="Failure" success="False" time="0.045" asserts="0">
    <results>
      <test-suite type="Namespace" name="Shop" executed="True" result="Failure" success="False" time="0.042" asserts="0">
        <results>
          <test-suite type="TestFixture" name="CartTests" executed="True" result="Failure" success="False" time="0.041" asserts="0">
            <results>
              <test-suite type="ParameterizedTest" name="Adds" executed="True" result="Failure" success="False" time="0.020" asserts="0">
                <results>
                  <test-case name="Shop.CartTests.Adds(1.5d)" executed="True" result="Success" success="True" time="0.008" asserts="1" />
                  <test-case name="Shop.CartTests.Adds(2.5d)" executed="True" result="Failure" success="False" time="0.007" asserts="1">
                    <failure>
                      <message><![CDATA[  Expected: less than 2.0d
  But was:  2.5d
]]></message>
                      <stack-trace><![CDATA[at Shop.CartTests.Adds (System.Double price) [0x00000] in <502f1812ed3b4b4a83115e9d5064c86b>:0
at (wrapper managed-to-native) System.Reflection.RuntimeMethodInfo.InternalInvoke(System.Reflection.RuntimeMethodInfo,object,object[],System.Exception&)
at System.Reflection.RuntimeMethodInfo.Invoke (System.Object obj, System.Reflection.BindingFlags invokeAttr, System.Reflection.Binder binder, System.Object[] parameters, System.Globalization.CultureInfo culture) [0x0007c] in <12b418a7818c4ca0893feeaaf67f1e7f>:0
]]></stack-trace>
                    </failure>
                  </test-case>
                </results>
              </test-suite>
              <test-case name="Shop.CartTests.Pays" executed="True" result="Error" success="False" time="0.000" asserts="0">
                <failure>
                  <message><![CDATA[System.Exception : no card]]></message>
                  <stack-trace><![CDATA[at Shop.CartTests.Pays () [0x00000] in <502f1812ed3b4b4a83115e9d5064c86b>:0
at (wrapper managed-to-native) System.Reflection.RuntimeMethodInfo.InternalInvoke(System.Reflection.RuntimeMethodInfo,object,object[],System.Exception&)
at System.Reflection.RuntimeMethodInfo.Invoke (System.Object obj, System.Reflection.BindingFlags invokeAttr, System.Reflection.Binder binder, System.Object[] parameters, System.Globalization.CultureInfo culture) [0x0007c] in <12b418a7818c4ca0893feeaaf67f1e7f>:0
]]></stack-trace>
                </failure>
              </test-case>
              <test-case name="Shop.CartTests.Ships" executed="True" result="Inconclusive" success="False" time="0.000" asserts="0">
                <reason>
                  <message><![CDATA[no carrier]]></message>
                </reason>
              </test-case>
              <test-case name="Shop.CartTests.Wraps" executed="False" result="Ignored">
                <reason>
                  <message><![CDATA[later]]></message>
                </reason>
              </test-case>
            </results>
          </test-suite>
          <test-suite type="TestFixture" name="StockTests" executed="True" result="Failure" success="False" time="0.000" asserts="0">
            <results>
              <test-case name="Shop.StockTests.Counts" executed="True" result="Success" success="True" time="0.000" asserts="0" />
            </results>
          </test-suite>
        </results>
      </test-suite>
    </results>
  </test-suite>
</test-results>