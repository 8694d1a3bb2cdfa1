#pragma once

#include <hdf5.h>

namespace cleave::readers {

// In a file of version 7.3 from Python, a class's name has no zero at its end. matio 1.5.23 asks HDF5 for a
// string of the same size that has one, gets "doubl" and gives up. While this object lives, HDF5 leaves such
// a string as it is. matio's buffer has a spare zero.
class WholeNames {
 public:
  WholeNames() { H5Tregister(H5T_PERS_SOFT, name, H5T_C_S1, H5T_C_S1, leave_as_it_is); }
  WholeNames(const WholeNames&) = delete;
  WholeNames& operator=(const WholeNames&) = delete;
  ~WholeNames() { H5Tunregister(H5T_PERS_SOFT, name, -1, -1, leave_as_it_is); }

 private:
  static constexpr const char* name = "cleave";

  // Declines any other conversion by failing when it is offered.
  static herr_t leave_as_it_is(hid_t from, hid_t to, H5T_cdata_t* call, size_t, size_t, size_t, void*, void*,
                               hid_t) {
    if (call->command != H5T_CONV_INIT) return 0;
    const bool fixed = H5Tis_variable_str(from) == 0 && H5Tis_variable_str(to) == 0;
    return fixed && H5Tget_size(from) == H5Tget_size(to) ? 0 : -1;
  }
};

}  // namespace cleave::readers
