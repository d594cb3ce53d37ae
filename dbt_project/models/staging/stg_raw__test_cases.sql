{{ conformed_cases(source('raw', 'test_cases')) }}
