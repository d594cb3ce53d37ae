-- A filter on the whole view would not spare it the other devices.
{{ conformed_measurements(only_changed=true) }}
