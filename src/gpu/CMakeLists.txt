lockstep_sources(device.c launches.c reduce.c transfers.c)
lockstep_sources(step/arrangement.c step/collide.c step/fetch.c step/fleet.c step/finish.c step/lodging.c step/offload.c
                 step/points.c step/requests.c step/send.c step/shelves.c step/solve.c step/step.c)
if(NOT LOCKSTEP_CUDA)
  lockstep_sources(no_driver.c)
endif()
