lockstep_sources(device.c launches.c reduce.c transfers.c)
if(NOT LOCKSTEP_CUDA)
  lockstep_sources(no_driver.c)
endif()
