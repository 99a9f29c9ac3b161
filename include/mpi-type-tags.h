/* Lets Clang warn (-Wtype-safety) when a buffer's type is not that of its datatype. Programs
 * include mpi.h, not this file. */
#ifndef TAGLINE_MPI_TYPE_TAGS_H
#define TAGLINE_MPI_TYPE_TAGS_H

#if defined __clang__ && !defined TAGLINE_NO_TYPE_TAGS
#define TAGLINE_TYPED(buffer, datatype) \
  __attribute__((pointer_with_type_tag(MPI, buffer, datatype)))

/* Clang knows a datatype by the variable whose address it is, or else by its value as an integer.
 */
#ifdef TAGLINE_OPENMPI_ABI
#define TAGLINE_TYPE_TAG(datatype, name, type) \
  extern char ompi_mpi_##name[] __attribute__((type_tag_for_datatype(MPI, type)));
#else
#define TAGLINE_TYPE_TAG(datatype, name, type) \
  static const int tagline_tag_of_##name       \
      __attribute__((unused, type_tag_for_datatype(MPI, type))) = datatype;
#endif

#define MPI_Datatype int
TAGLINE_TYPE_TAG(MPI_CHAR, char, char)
TAGLINE_TYPE_TAG(MPI_SIGNED_CHAR, signed_char, signed char)
TAGLINE_TYPE_TAG(MPI_UNSIGNED_CHAR, unsigned_char, unsigned char)
TAGLINE_TYPE_TAG(MPI_SHORT, short, short)
TAGLINE_TYPE_TAG(MPI_UNSIGNED_SHORT, unsigned_short, unsigned short)
TAGLINE_TYPE_TAG(MPI_INT, int, int)
TAGLINE_TYPE_TAG(MPI_UNSIGNED, unsigned, unsigned)
TAGLINE_TYPE_TAG(MPI_LONG, long, long)
TAGLINE_TYPE_TAG(MPI_UNSIGNED_LONG, unsigned_long, unsigned long)
TAGLINE_TYPE_TAG(MPI_LONG_LONG_INT, long_long_int, long long)
TAGLINE_TYPE_TAG(MPI_UNSIGNED_LONG_LONG, unsigned_long_long, unsigned long long)
TAGLINE_TYPE_TAG(MPI_FLOAT, float, float)
TAGLINE_TYPE_TAG(MPI_DOUBLE, double, double)
TAGLINE_TYPE_TAG(MPI_LONG_DOUBLE, long_double, long double)
TAGLINE_TYPE_TAG(MPI_INT8_T, int8_t, __INT8_TYPE__)
TAGLINE_TYPE_TAG(MPI_UINT8_T, uint8_t, __UINT8_TYPE__)
TAGLINE_TYPE_TAG(MPI_INT16_T, int16_t, __INT16_TYPE__)
TAGLINE_TYPE_TAG(MPI_UINT16_T, uint16_t, __UINT16_TYPE__)
TAGLINE_TYPE_TAG(MPI_INT32_T, int32_t, __INT32_TYPE__)
TAGLINE_TYPE_TAG(MPI_UINT32_T, uint32_t, __UINT32_TYPE__)
TAGLINE_TYPE_TAG(MPI_INT64_T, int64_t, __INT64_TYPE__)
TAGLINE_TYPE_TAG(MPI_UINT64_T, uint64_t, __UINT64_TYPE__)
TAGLINE_TYPE_TAG(MPI_AINT, aint, MPI_Aint)
TAGLINE_TYPE_TAG(MPI_OFFSET, offset, MPI_Offset)
TAGLINE_TYPE_TAG(MPI_COUNT, count, MPI_Count)
#ifndef __cplusplus
TAGLINE_TYPE_TAG(MPI_C_BOOL, c_bool, _Bool)
TAGLINE_TYPE_TAG(MPI_C_FLOAT_COMPLEX, c_float_complex, float _Complex)
TAGLINE_TYPE_TAG(MPI_C_DOUBLE_COMPLEX, c_double_complex, double _Complex)
TAGLINE_TYPE_TAG(MPI_C_LONG_DOUBLE_COMPLEX, c_long_double_complex, long double _Complex)
#endif
#undef MPI_Datatype
#undef TAGLINE_TYPE_TAG

#else
#define TAGLINE_TYPED(buffer, datatype)
#endif

#endif /* TAGLINE_MPI_TYPE_TAGS_H */
