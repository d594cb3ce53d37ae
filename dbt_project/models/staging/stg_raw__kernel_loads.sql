select *
from {{ loads_of('kernel_timings measurements sweep_results sweep_measurements') }} as loads
