models:
  - name: sweep_measurements
    description: >-
      One shape and dtype of one operator in one sweep.
    data_tests:
      - has_grain:
          name: sweep_measurements_grain
          arguments:
            columns:
              [project, sweep_id, swept_at::date, suite, kernel, device, dtype, shape, method,
               branch]
      - satisfies:
          name: sweep_measurements_values
          arguments:
            condition: speedup is null or is_accurate is not false
    columns:
      - name: project
        data_type: varchar
        description: '{{ doc("project") }}'
      - name: sweep_id
        data_type: varchar
        description: The sweep.
      - name: swept_at
        data_type: timestamp
        description: When the sweep took place, in UTC.
      - name: op
        data_type: varchar
        description: '{{ doc("op") }}'
      - name: suite
        data_type: varchar
        description: '{{ doc("suite") }}'
      - name: kernel
        data_type: varchar
        description: '{{ doc("kernel") }}'
      - name: device
        data_type: varchar
        description: '{{ doc("device") }}'
      - name: dtype
        data_type: varchar
        description: '{{ doc("dtype") }}'
      - name: shape
        data_type: varchar
        description: '{{ doc("shape") }}'
      - name: method
        data_type: varchar
        description: '{{ doc("method") }}'
      - name: time_us
        data_type: double
        description: Microseconds for a call; null if the case failed.
      - name: calls
        data_type: bigint
        description: How many calls were timed.
      - name: min_us
        data_type: double
        description: The fastest sample.
      - name: max_us
        data_type: double
        description: The slowest sample.
      - name: iqr_us
        data_type: double
        description: The interquartile range of the samples.
      - name: baseline_us
        data_type: double
        description: The time of torch's version, where this is not torch's.
      - name: speedup
        data_type: double
        description: The baseline's time over this one. Null if it is wrong or has a `doubt`.
      - name: is_accurate
        data_type: boolean
        description: Whether the answer matches the reference; null if it was not checked.
      - name: gbps
        data_type: double
        description: Gigabytes read and written a second, where the family defines it.
      - name: tflops
        data_type: double
        description: Trillions of operations a second, where the family defines it.
      - name: called
        data_type: varchar
        description: The aten overload or the function that was called.
      - name: method_reason
        data_type: varchar
        description: Why it was not timed with a CUDA graph, or that it launches nothing.
      - name: throttling
        data_type: varchar
        description: How many samples ran slow, and why; empty if none did, null if not known.
      - name: driver
        data_type: varchar
        description: The GPU driver's version.
      - name: versions
        data_type: varchar
        description: The versions of Python and the libraries.
      - name: commit
        data_type: varchar
        description: The commit that was measured, if known.
      - name: branch
        data_type: varchar
        description: '{{ doc("branch") }}'
      - name: is_main
        data_type: boolean
        description: '{{ doc("is_main") }}'
      - name: accuracy_reason
        data_type: varchar
        description: Where the answer is wrong, and by how much.
      - name: baseline_method
        data_type: varchar
        description: How the baseline was timed, which can differ from `method`.
      - name: clock_mhz
        data_type: double
        description: The GPU's median clock over the samples.
      - name: min_clock_mhz
        data_type: double
        description: The GPU's lowest clock in any sample.
      - name: is_tf32
        data_type: boolean
        description: Whether torch was allowed to use TF32; null on a CPU.
      - name: peak_memory_bytes
        data_type: bigint
        description: The most that one call held from torch's allocator, beyond its inputs.
      - name: implementation
        data_type: varchar
        description: Its name, if the operator has several. `suite` ends with it.
      - name: mode
        data_type: varchar
        description: >-
          `forward`, `backward` or `compiled`, for the torch runner. `method` ends with the last
          two.
      - name: doubt
        data_type: varchar
        description: Why its time is not judged, as when the machine was busy.
      - name: dropped_samples
        data_type: bigint
        description: How many samples were disturbed, and left out.
      - name: speedup_low
        data_type: double
        description: The lower end of a 99% interval for `speedup`.
      - name: speedup_high
        data_type: double
        description: The upper end.
      - name: against_baseline
        data_type: varchar
        description: >-
          `faster` or `slower` if the whole interval is over 5% from 1, and else `alike`. Null if
          the samples are too few to say.
      - name: compile_s
        data_type: double
        description: Seconds that its first call took, if that compiled it.
      - name: dims
        data_type: bigint[]
        description: The sizes in its shape, or in the largest tensor if the shape lists several.
      - name: elements
        data_type: bigint
        description: Their product. Null if it has none.
