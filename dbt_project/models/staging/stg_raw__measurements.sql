{{ conformed_measurements() }}
