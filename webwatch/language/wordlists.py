"""The words that webwatch knows before it has collected anything."""

STOP_WORDS = frozenset(
    """
    경우 관련 관한 대한 대해 따라 위해 위한 통해 다음 아래 이상 이하 이내 이후 이전 미만 초과 기타 해당
    각종 모든 일부 전체 여부 가능 불가 필요 예정 포함 제외 사항 내용 방법 기간 일시 장소 대상 붙임 별첨
    별지 첨부 첨부파일 참조 참고 바람 여러분 오늘 내일 어제 올해 내년 작년 지난해 지난달 이번 이날 현재
    최근 당시 오전 오후 년도 연도 학년도 정도 때문 가운데 동안 자신 사람 문의 문의처 연락처 전화 팩스
    이메일 메일 담당 담당자 작성자 작성일 등록일 조회수 다운로드 미리보기 바로가기 홈페이지 클릭 목록
    기자 사진 제공 감사 구분 비고 번호 제목 내외 상기 소정 일체 필독 종합 속보 월요일 화요일 수요일
    목요일 금요일 토요일 일요일 모두 이틀 마련 마지막 성황리 불가능 만원 천원 백만원 억원 개월 개사
    a about above after again against all already also am among an and another any are around as at back
    be because been before being below between both but by came can click come could day did didn do
    does doesn doing don done down during each either else even ever every few first for former from
    further get go going got had has have having he her here hers him his how however i if in including
    into is isn it its just know last later least less let like ll made make many may me might more most
    much must my near need never new next no nor not now of off often on once one only or other our out
    over own per please re really said same say says second see several shall she should since so some
    still such take than that the their them then there these they thing think this those though three
    through time to today told too took two under until up upon us use used ve very via want was way we
    week well went were what when where whether which while who whom whose why will with within without
    won would year yesterday yet you your monday tuesday wednesday thursday friday saturday sunday vs m2
    km kg http https www com hwp hwpx pdf doc docx xls xlsx ppt pptx zip jpg jpeg png gif kb mb tel fax
    email e-mail
    """.split()  # noqa: SIM905
)
"""Never keywords. An acronym that is spelt like one of the short English words (IT, WHO, US) still is."""

COMMONPLACE = frozenset(
    """
    공고 공고문 공지 안내 안내문 알림 모집 신청 신청서 접수 제출 서류 서식 양식 지원 사업 참여 참가 선정
    선발 계획 결과 발표 개최 실시 시행 운영 추진 진행 변경 수정 추가 연장 마감 일정 절차 자격 요건 조건
    기준 규모 목적 개요 분야 세부 주요 유의 확인 작성 등록 평가 심사 기관 기업 업체 수혜 관리 활용 이용
    사용 신규 최종 우수 중요 일반 기본 통합 관심 부탁 협조 요청 자료 정보 문서 파일 온라인 방문 우편
    인원 희망 별도 자세 소재 대표 관계자 보도 설명 학기 상반기 하반기 강화 확대 육성 활성화 프로그램
    과정 지역 국내 센터 재단 법인 원장 과장 사무관 주무관 책임자 부서 보도자료 배포
    notice announcement information update news page read apply application detail contact report home
    """.split()  # noqa: SIM905
)
"""Found in most notices. They, and compounds made only of them, are keywords only for want of others."""

SUBJECTS = {
    name: tuple(word.replace("_", " ") for word in words.split())
    for name, words in {
        "채용": """
            채용 채용공고 임용 초빙 구인 공채 경력직 신입직 신입사원 정규직 계약직 공무직 기간제 임기제
            근로자모집 직원모집 인턴모집 조교모집 연구원모집 강사모집 서류전형 면접전형 응시원서
            응시자격 근무조건 근무예정
            hiring recruitment vacancy job_opening job_posting internship""",
        "입찰": """
            입찰 낙찰 개찰 투찰 유찰 견적 수의계약 제한경쟁 일반경쟁 협상에_의한_계약 나라장터 사전규격
            제안요청서 과업지시서 용역 발주 조달 구매공고 매각 공매 추정가격 기초금액 예정가격 적격심사
            우선협상 업체선정 제안서평가
            tender bid procurement RFP RFQ request_for_proposal""",
        "지원사업": """
            지원사업 지원금 보조금 바우처 융자 정책자금 육성자금 안정자금 자금지원 사업화 수혜기업
            참여기업 참가기업 수요기업 입주기업 기업모집 창업지원 기업지원 수출지원 맞춤지원 지원대상
            지원내용 지원규모 지원한도 지원프로그램 자부담 육성사업 사업공고 공모사업 사업대상자 시제품
            판로 예비창업
            grant subsidy funding_opportunity voucher""",
        "연구개발": """
            연구개발 R&D 기술개발 신규과제 연구과제 과제공모 과제선정 기술수요조사 공동연구 기초연구
            연구비 연구책임자 연구진 연구팀 연구성과 실증사업 기술이전 논문 학술지 특허
            researcher scientist""",
        "행사": """
            행사 개최 세미나 포럼 설명회 박람회 전시회 상담회 간담회 토론회 공청회 발표회 워크숍 워크샵
            컨퍼런스 콘퍼런스 심포지엄 학술대회 웨비나 축제 페스티벌 페어 엑스포 공연 콘서트 음악회
            시상식 출범식 수료식 협약식 기념식 개막식 발대식 수여식 캠페인 사전등록
            conference seminar webinar workshop festival exhibition symposium""",
        "공모전": """
            공모전 경진대회 경연대회 예선대회 해커톤 아이디어공모 작품공모 콘테스트 어워드 출품 응모
            수상작 최우수상 상금 시상내역
            contest hackathon prize""",
        "교육": """
            교육 교육생 수강생 훈련생 연수생 강좌 특강 강연 아카데미 연수 직업훈련 양성과정 부트캠프
            커리큘럼 수료증 수강료
            training_course lecture tutorial bootcamp""",
        "학사": """
            학사 수강신청 수강정정 수강바구니 휴학 복학 자퇴 전과 졸업 학위 학점 성적정정 성적열람
            계절학기 등록금 교과목 전공 다전공 복수전공 교직 입학 편입 신입생 재학생 학년도 학기
            종합시험 기말고사 중간고사 학생증 기숙사
            semester enrollment admissions undergraduate commencement""",
        "장학": "장학 장학금 장학생 국가장학금 근로장학 학자금 scholarship fellowship bursary",
        "정책": """
            정책 법안 법령 법률안 시행령 시행규칙 조례 고시 훈령 입법예고 행정예고 개정 제정 규제
            제도개선 기본계획 종합계획 대책 국무회의 국정과제 예산안 업무보고
            policy regulation legislation rulemaking""",
        "정치": """
            국회 국회의원 대통령 대통령실 여당 야당 여야 정당 민주당 국민의힘 원내대표 총선 대선 선거
            공천 탄핵 국정감사 본회의 외교 정상회담
            election parliament senate congress prime_minister""",
        "경제": """
            금리 물가 환율 증시 주가 코스피 코스닥 영업이익 순이익 수익성 배당 목표가 수출액 무역수지
            성장률 부동산 집값 금융 한국은행 인수합병
            economy inflation stock_market earnings interest_rate investor""",
        "시스템 점검": """
            시스템점검 서버점검 정기점검 긴급점검 서비스점검 서비스중단 일시중단 접속장애 서비스장애
            정전 단수
            scheduled_maintenance outage downtime""",
    }.items()
}
"""The subjects that apply when the configuration names none. Spaces within a word do not matter."""

SHORTHAND = dict(
    zip(
        "美中日北英獨佛伊靑檢警與野",
        "미국 중국 일본 북한 영국 독일 프랑스 이탈리아 청와대 검찰 경찰 여당 야당".split(),  # noqa: SIM905
        strict=True,
    )
)
"""What a Chinese character on its own stands for in a Korean headline."""

FIELDS = {
    "when": "(?:접수|신청|모집|공모|공고|제출|입찰|등록|응모).{0,3}(?:기간|일시|일정)"
    "|접수|신청|마감일?시?|기한|deadline|closingdate",
    "date": "일시|(?<!등록|작성|게시)일자|(?:^|교육|행사|운영|점검|전시)기간|일정|^dates?|^when",
    "who": "대상자?|자격(?:요건)?|eligibility",
    "what": "(?<!^문의)내용|규모|금액|분야|인원|혜택|주제|가격|예산|amount|budget",
}
"""How the labels end, spaces aside, on the lines that a notice's reader looks for first."""
