-- A filter on the whole view would not spare it the other devices.
{{ conformed_kernel_timings(only_changed=true) }}
