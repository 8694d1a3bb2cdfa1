#pragma once

// What a column's name says about it.

#include <string_view>

namespace cleave::tabular {

// id, patient_id, SampleID, index, record_no or ...1; not lipid, paid or body_mass_index.
bool is_identifier_name(std::string_view name);

// subject, speaker_no, user_id or id; not patient_age or site_id. Each is an identifier's name too.
bool is_subject_name(std::string_view name);

// What pandas calls an unnamed first column that it reads back.
inline bool is_pandas_index_name(std::string_view name) { return name.starts_with("Unnamed: 0"); }

// class, label or target.
bool is_label_name(std::string_view name);

// visitDate or timestamp; not updates.
bool is_date_name(std::string_view name);

}  // namespace cleave::tabular
