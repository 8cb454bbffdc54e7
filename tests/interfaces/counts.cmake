# The end of a drop-in's suite: fails unless the log in WORK shows that each of ROUTINES reached Gabbro on the PLACE.
file(READ "${WORK}/counts" counts)
message("${counts}")
foreach(routine IN LISTS ROUTINES)
  if(NOT counts MATCHES "${routine}( host [0-9]+)? ${PLACE} [1-9]")
    message(FATAL_ERROR "No call of ${routine} reached Gabbro on the ${PLACE}")
  endif()
endforeach()
