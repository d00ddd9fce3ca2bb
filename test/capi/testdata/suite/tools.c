#include "suite.h"

// Implementations differ in the variables that they have, so these tests take whatever there is.

TEST(control_variables) {
  int count, provided, index, size, bind, scope, verbosity;
  char name[256], value[1024];
  MPI_Datatype type;
  MPI_T_enum choices;
  MPI_T_cvar_handle handle;
  CHECK(!is_gompi || MPI_T_cvar_get_num(&count) == MPI_T_ERR_NOT_INITIALIZED); // MPICH is a tool of its own
  MPI_T_init_thread(MPI_THREAD_SINGLE, &provided);
  CHECK(MPI_T_cvar_get_num(&count) == MPI_SUCCESS && count > 0);
  MPI_T_cvar_get_info(0, NULL, &size, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
  MPI_T_cvar_get_info(0, name, &(int){sizeof name}, &verbosity, &type, &choices, value, &(int){sizeof value}, &bind, &scope);
  CHECK(size == strlen(name) + 1 && bind == MPI_T_BIND_NO_OBJECT && (type == MPI_CHAR || type == MPI_INT));
  CHECK(MPI_T_cvar_get_index(name, &index) == MPI_SUCCESS && index == 0);
  CHECK(MPI_T_cvar_get_index("unheard_of", &index) == MPI_T_ERR_INVALID_NAME);
  CHECK(MPI_T_cvar_handle_alloc(count, NULL, &handle, &size) == MPI_T_ERR_INVALID_INDEX);
  MPI_T_cvar_handle_alloc(0, NULL, &handle, &size);
  CHECK(size <= 256 && MPI_T_cvar_read(handle, value) == MPI_SUCCESS);
  CHECK(MPI_T_cvar_write(handle, value) == (scope == MPI_T_SCOPE_READONLY ? MPI_T_ERR_CVAR_SET_NEVER : MPI_SUCCESS));
  MPI_T_cvar_handle_free(&handle);
  CHECK(handle == MPI_T_CVAR_HANDLE_NULL && MPI_T_finalize() == MPI_SUCCESS);
}

TEST(performance_variables) {
  int count, provided, index, size, class, read_only, continuous;
  char name[256];
  unsigned long long value = -1;
  MPI_T_pvar_session session;
  MPI_T_pvar_handle handle;
  MPI_T_init_thread(MPI_THREAD_SINGLE, &provided);
  MPI_T_pvar_session_create(&session);
  CHECK(MPI_T_pvar_start(session, MPI_T_PVAR_ALL_HANDLES) == MPI_SUCCESS && MPI_T_pvar_stop(session, MPI_T_PVAR_ALL_HANDLES) == MPI_SUCCESS);
  MPI_T_pvar_get_num(&count);
  if (MPI_T_pvar_get_index("gompi_wan_bytes", MPI_T_PVAR_CLASS_COUNTER, &index) == MPI_SUCCESS) {
    MPI_T_pvar_get_info(index, name, &(int){sizeof name}, NULL, &class, NULL, NULL, NULL, NULL, NULL, &read_only, &continuous, NULL);
    CHECK(strcmp(name, "gompi_wan_bytes") == 0 && class == MPI_T_PVAR_CLASS_COUNTER && read_only && continuous);
    MPI_T_pvar_handle_alloc(session, index, NULL, &handle, &size);
    CHECK(MPI_T_pvar_handle_alloc(session, count, NULL, &(MPI_T_pvar_handle){0}, &(int){0}) == MPI_T_ERR_INVALID_INDEX);
    CHECK(MPI_T_pvar_read(session, handle, &value) == MPI_SUCCESS && size == 1 && value < 1ull << 40);
    CHECK(MPI_T_pvar_start(session, handle) == MPI_T_ERR_PVAR_NO_STARTSTOP && MPI_T_pvar_reset(session, handle) == MPI_T_ERR_PVAR_NO_WRITE);
    CHECK(MPI_T_pvar_write(session, handle, &value) != MPI_SUCCESS && MPI_T_pvar_readreset(session, handle, &value) != MPI_SUCCESS);
    CHECK(MPI_T_pvar_handle_free(session, &handle) == MPI_SUCCESS && handle == MPI_T_PVAR_HANDLE_NULL);
  }
  MPI_T_pvar_session_free(&session);
  CHECK(session == MPI_T_PVAR_SESSION_NULL && MPI_T_finalize() == MPI_SUCCESS);
}

#define NO_INDEX(call) CHECK((call) == MPI_T_ERR_INVALID_INDEX)
#define NO_HANDLE(call) CHECK((call) != MPI_SUCCESS)

TEST(what_the_tool_interface_lacks_is_refused) {
  int count, n;
  char text[8];
  MPI_T_init_thread(MPI_THREAD_SINGLE, &n);
  MPI_T_category_get_num(&count);
  CHECK(MPI_T_category_changed(&n) == MPI_SUCCESS && MPI_T_category_get_index("unheard_of", &n) == MPI_T_ERR_INVALID_NAME);
  NO_INDEX(MPI_T_category_get_info(count, text, &n, text, &n, &n, &n, &n));
  NO_INDEX(MPI_T_category_get_cvars(count, 1, &n));
  NO_INDEX(MPI_T_category_get_pvars(count, 1, &n));
  NO_INDEX(MPI_T_category_get_categories(count, 1, &n));
  NO_HANDLE(MPI_T_enum_get_info(MPI_T_ENUM_NULL, &n, text, &n));
  NO_HANDLE(MPI_T_enum_get_item(MPI_T_ENUM_NULL, 0, &n, text, &n));
#if MPI_VERSION >= 5
  MPI_Count time;
  MPI_Info info;
  MPI_T_event_registration registration;
  MPI_T_source_order order;
  NO_INDEX(MPI_T_category_get_num_events(count, &n));
  NO_INDEX(MPI_T_category_get_events(count, 1, &n));
  if (is_gompi) { // MPICH follows a bad handle or index
    CHECK(MPI_T_event_get_num(&count) == MPI_SUCCESS && count == 0 && MPI_T_source_get_num(&count) == MPI_SUCCESS && count == 0);
    CHECK(MPI_T_event_get_index("unheard_of", &n) == MPI_T_ERR_INVALID_NAME);
    NO_INDEX(MPI_T_source_get_info(0, text, &n, text, &n, &order, &time, &time, &info));
    NO_INDEX(MPI_T_source_get_timestamp(0, &time));
    NO_INDEX(MPI_T_event_get_info(0, text, &n, &n, NULL, NULL, &n, NULL, &info, text, &n, &n));
    NO_INDEX(MPI_T_event_handle_alloc(0, NULL, MPI_INFO_NULL, &registration));
    NO_HANDLE(MPI_T_event_handle_free(NULL, NULL, NULL));
    NO_HANDLE(MPI_T_event_handle_get_info(NULL, &info));
    NO_HANDLE(MPI_T_event_handle_set_info(NULL, MPI_INFO_NULL));
    NO_HANDLE(MPI_T_event_register_callback(NULL, MPI_T_CB_REQUIRE_NONE, MPI_INFO_NULL, NULL, NULL));
    NO_HANDLE(MPI_T_event_callback_get_info(NULL, MPI_T_CB_REQUIRE_NONE, &info));
    NO_HANDLE(MPI_T_event_callback_set_info(NULL, MPI_T_CB_REQUIRE_NONE, MPI_INFO_NULL));
    NO_HANDLE(MPI_T_event_set_dropped_handler(NULL, NULL));
    NO_HANDLE(MPI_T_event_read(NULL, 0, text));
    NO_HANDLE(MPI_T_event_copy(NULL, text));
    NO_HANDLE(MPI_T_event_get_source(NULL, &n));
    NO_HANDLE(MPI_T_event_get_timestamp(NULL, &time));
  }
#endif
  MPI_T_finalize();
}
