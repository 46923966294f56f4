# Fails unless LIBRARY exports the functions that HEADER declares, and nothing else.
execute_process(COMMAND ${NM} -D --defined-only -j ${LIBRARY} OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]+" exported "${symbols}")

file(READ ${HEADER} header)
string(REGEX MATCHALL "etho_[a-z_]+\\(" declared "${header}")
list(TRANSFORM declared REPLACE "\\(" "")

list(SORT exported)
list(SORT declared)
if(NOT declared OR NOT exported STREQUAL declared)
  message(FATAL_ERROR "The library exports\n  ${exported}\nbut the header declares\n  ${declared}")
endif()
